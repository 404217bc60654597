// Wrong: it takes them by their starts, not their ends.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, count = 0, last = 0;
    scanf("%d", &n);
    vector<pair<int, int>> spans(n);
    for (auto& [start, end] : spans) scanf("%d %d", &start, &end);
    sort(spans.begin(), spans.end());
    for (auto [start, end] : spans)
        if (start > last) count++, last = end;
    printf("%d\n", count);
}

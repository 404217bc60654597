// Wrong: equal numbers count as an inversion.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, count = 0;
    scanf("%d", &n);
    vector<int> seen;
    for (int value; n-- && scanf("%d", &value);) {
        auto place = lower_bound(seen.begin(), seen.end(), value);
        count += seen.end() - place;
        seen.insert(place, value);
    }
    printf("%d\n", count);
}

// Wrong: the prefix sums overflow.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q, value, left, right;
    scanf("%d %d", &n, &q);
    vector<unsigned> sums(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &value), sums[i] = sums[i - 1] + value;
    while (q-- && scanf("%d %d", &left, &right)) printf("%d\n", int(sums[right] - sums[left - 1]));
}

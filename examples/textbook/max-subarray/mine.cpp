// Wrong: the running sum is not reset between cases.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int t, n;
    long long sum = 0, value;
    for (scanf("%d", &t); t--;) {
        long long best = -1e18;
        for (scanf("%d", &n); n--;) {
            scanf("%lld", &value);
            sum = max(sum, 0LL) + value;
            best = max(best, sum);
        }
        printf("%lld\n", best);
    }
}

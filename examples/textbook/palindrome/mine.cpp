// Wrong: it finds only palindromes of odd length.
#include <algorithm>
#include <cstdio>
#include <cstring>
using namespace std;

char s[1000];

int main() {
    int n, best = 1;
    scanf("%d %s", &n, s);
    for (int middle = 0; middle < n; middle++)
        for (int arm = 1; arm <= middle && middle + arm < n && s[middle - arm] == s[middle + arm]; arm++)
            best = max(best, 2 * arm + 1);
    printf("%d\n", best);
}

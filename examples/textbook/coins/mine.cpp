// Wrong: it always takes the largest coin.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, amount, count = 0;
    scanf("%d %d", &n, &amount);
    vector<int> coins(n);
    for (int& coin : coins) scanf("%d", &coin);
    while (n--) count += amount / coins[n], amount %= coins[n];
    printf("%d\n", count);
}

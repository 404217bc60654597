// A right solution to game: minimax over the stones in each row, remembered as a number in base 11.
#include <algorithm>
#include <cstdio>
#include <unordered_map>

int n, m, a[10][10], b[10][10], stones[10];
std::unordered_map<long long, int> known;

int value(int played) {
    if (played == n * m) return 0;
    long long key = 0;
    for (int row = 0; row < n; row++) key = key * 11 + stones[row];
    if (known.count(key)) return known[key];
    bool first = played % 2 == 0;
    int best = first ? -1000000000 : 1000000000;
    for (int row = 0; row < n; row++) {
        int column = stones[row];
        if (column == m || (row > 0 && stones[row - 1] <= column)) continue;
        stones[row]++;
        int rest = value(played + 1);
        stones[row]--;
        best = first ? std::max(best, rest + a[row][column]) : std::min(best, rest - b[row][column]);
    }
    return known[key] = best;
}

int main() {
    scanf("%d %d", &n, &m);
    for (auto table : {a, b})
        for (int row = 0; row < n; row++)
            for (int column = 0; column < m; column++) scanf("%d", &table[row][column]);
    printf("%d\n", value(0));
}

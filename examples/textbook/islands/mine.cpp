// Wrong: the search never goes up.
#include <cstdio>

char grid[40][40];

void sink(int i, int j) {
    if (j < 0 || grid[i][j] != '#') return;
    grid[i][j] = '.';
    sink(i + 1, j), sink(i, j - 1), sink(i, j + 1);
}

int main() {
    int n, m, islands = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) scanf("%s", grid[i]);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            if (grid[i][j] == '#') islands++, sink(i, j);
    printf("%d\n", islands);
}

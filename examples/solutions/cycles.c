// A right solution to cycles, with the witness: union-find, edges between unprotected vertices first.
#include <stdio.h>

int parent[1000001], from[2000000], to[2000000];
char removed[2000000];

int find(int vertex) {
    while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
}

int join(int one, int other) {
    one = find(one), other = find(other);
    parent[one] = other;
    return one != other;
}

int main(void) {
    int n, m, k, count = 0;
    scanf("%d %d %d", &n, &m, &k);
    for (int vertex = 1; vertex <= n; vertex++) parent[vertex] = vertex;
    for (int edge = 0; edge < m; edge++) {
        scanf("%d %d", &from[edge], &to[edge]);
        if (from[edge] > k) join(from[edge], to[edge]);
    }
    for (int edge = 0; edge < m; edge++)
        if (from[edge] <= k) count += removed[edge] = !join(from[edge], to[edge]);
    printf("%d\n", count);
    for (int edge = 0; edge < m; edge++)
        if (removed[edge]) printf("%d %d\n", from[edge], to[edge]);
}

// Wrong: it settles a vertex when it first reaches it.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int weight[100][100];

int main() {
    int n, m, u, v, w;
    for (scanf("%d %d", &n, &m); m-- && scanf("%d %d %d", &u, &v, &w);) weight[u][v] = weight[v][u] = w;
    vector<int> distance(n + 1, -1), open{1};
    distance[1] = 0;
    while (!open.empty()) {
        sort(open.begin(), open.end(), [&](int a, int b) { return distance[a] > distance[b]; });
        u = open.back(), open.pop_back();
        for (v = 1; v <= n; v++)
            if (weight[u][v] && distance[v] < 0) distance[v] = distance[u] + weight[u][v], open.push_back(v);
    }
    printf("%d\n", distance[n]);
}

// Wrong: it looks only at what vertex 1 can reach.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<vector<int>> near;
vector<int> colour;

bool paint(int v, int wanted) {
    if (colour[v]) return colour[v] == wanted;
    colour[v] = wanted;
    return all_of(near[v].begin(), near[v].end(), [&](int u) { return paint(u, -wanted); });
}

int main() {
    int t, n, m, u, v;
    for (scanf("%d", &t); t-- && scanf("%d %d", &n, &m);) {
        near.assign(n + 1, {}), colour.assign(n + 1, 0);
        while (m-- && scanf("%d %d", &u, &v)) near[u].push_back(v), near[v].push_back(u);
        puts(paint(1, 1) ? "YES" : "NO");
    }
}

// Wrong: it assumes that the longest path passes through vertex 1.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<int> near[1000];

int depth(int v, int parent) {
    int most = 0;
    for (int u : near[v])
        if (u != parent) most = max(most, 1 + depth(u, v));
    return most;
}

int main() {
    int n, u, v;
    for (scanf("%d", &n); --n && scanf("%d %d", &u, &v);) near[u].push_back(v), near[v].push_back(u);
    vector<int> arms{0, 0};
    for (int u : near[1]) arms.push_back(1 + depth(u, 1));
    sort(arms.rbegin(), arms.rend());
    printf("%d\n", arms[0] + arms[1]);
}

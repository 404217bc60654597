// A right solution to segment: Aho-Corasick, with a link from each node to the next shorter word.
#include <algorithm>
#include <cstdio>

const int SIZE = 500002;
const long long NEVER = 1e18;
int child[SIZE][26], fail[SIZE], shorter[SIZE], depth[SIZE], price[SIZE], queue[SIZE], nodes;
long long cheapest[SIZE];
char text[SIZE];

void add(const char* word, int cost) {
    int node = 0;
    for (; *word; word++) {
        int& next = child[node][*word - 'a'];
        if (!next) depth[next = ++nodes] = depth[node] + 1;
        node = next;
    }
    if (!price[node] || cost < price[node]) price[node] = cost;
}

void link_nodes() {
    for (int head = 0, tail = 1; head < tail; head++) {
        int node = queue[head];
        shorter[node] = price[fail[node]] ? fail[node] : shorter[fail[node]];
        for (int letter = 0; letter < 26; letter++) {
            int &next = child[node][letter], fallback = node ? child[fail[node]][letter] : 0;
            if (next) fail[queue[tail++] = next] = fallback;
            else next = fallback;
        }
    }
}

int main() {
    int words, cost, end = 0;
    scanf("%d", &words);
    while (words--) scanf("%s %d", text, &cost), add(text, cost);
    link_nodes();
    scanf("%s", text);
    for (int node = 0; text[end];) {
        node = child[node][text[end++] - 'a'];
        long long best = NEVER;
        for (int word = node; word; word = shorter[word])
            if (price[word]) best = std::min<long long>(best, cheapest[end - depth[word]] + price[word]);
        cheapest[end] = best;
    }
    printf("%lld\n", cheapest[end] < NEVER ? cheapest[end] : -1LL);
}

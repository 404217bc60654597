"""A wrong solution to segment, as LeetCode's class: it always takes the longest word that fits."""


class Solution:
    def minimumCost(self, target, words, costs):
        total = 0
        while target:
            fitting = [(-len(w), cost) for w, cost in zip(words, costs, strict=True) if target.startswith(w)]
            if not fitting:
                return -1
            length, cost = min(fitting)
            total, target = total + cost, target[-length:]
        return total

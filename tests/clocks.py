def ticking():
    """A clock on which a second passes at each look, which in a search is about once a round."""
    now = -1

    def look():
        nonlocal now
        now += 1
        return now

    return look

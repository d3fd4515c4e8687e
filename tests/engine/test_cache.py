from inspector.engine import cache


def test_a_byte_that_is_not_utf8_anywhere_in_the_schema_leaves_a_working_cache():
    key, store = cache.key("s", b"", "x"), cache.ScoreCache()
    store.put([(key, {"em": True})])
    store.close()
    whole = cache.cache_path().read_bytes()
    for place in range(whole.index(b"tableoutcomes"), whole.index(b"outcome BLOB)") + 13):
        cache.cache_path().write_bytes(whole[:place] + b"\xff" + whole[place + 1 :])
        store = cache.ScoreCache()
        assert store.get([key]) in ([None], [{"em": True}])
        store.put([(key, {"em": False})])
        assert store.get([key]) == [{"em": False}], place
        store.close()

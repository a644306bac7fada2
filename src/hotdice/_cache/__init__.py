"""The disk cache of solved tables and machine code.

memoization     cache keys, invalidation, and the `cache_on_disk` decorator
source_hashes   the imports of a module, and a hash of its code
storage         checksummed files, locks and eviction
"""

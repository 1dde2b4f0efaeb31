"""Entries in Redis or Valkey, for replicas to share. The least recently used go first."""

import re
import time
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from foveal.errors import SettingsError, StoreError

_PREFIX = "{foveal}:v1:"
# Entry names in order, for finding by prefix; the same by last use; their sizes; the sum of those.
_INDEX = [_PREFIX + name for name in ("names", "uses", "sizes", "total")]
_SECONDS_TO_CONNECT = 1
_SECONDS_TO_ANSWER = 3
_SECONDS_BEFORE_ANOTHER_TRY = 3

# Scripts, so that replicas cannot interleave their bookkeeping.
_HELPERS = f"""
local names, uses, sizes, total = unpack(KEYS)
local function entry(name) return '{_PREFIX}entry:' .. name end

local function forget(name)
  redis.call('DECRBY', total, redis.call('HGET', sizes, name) or 0)
  redis.call('HDEL', sizes, name)
  redis.call('ZREM', names, name)
  redis.call('ZREM', uses, name)
end

local function note(name, size)
  forget(name)
  local now = redis.call('TIME')
  redis.call('INCRBY', total, size)
  redis.call('HSET', sizes, name, size)
  redis.call('ZADD', names, 0, name)
  redis.call('ZADD', uses, now[1] + now[2] / 1e6, name)
end

local function shrink_to(limit)
  while tonumber(redis.call('GET', total) or 0) > limit do
    local oldest = redis.call('ZRANGE', uses, 0, 0)[1]
    if not oldest then return redis.call('DEL', sizes, total) end
    redis.call('UNLINK', entry(oldest))
    forget(oldest)
  end
end
"""
# The server may evict keys of its own accord, so each use repairs the index.
_GET = """
local value = redis.call('GET', entry(ARGV[1]))
if value then note(ARGV[1], #value) else forget(ARGV[1]) end
return value
"""
_TOUCH = """
local size = redis.call('STRLEN', entry(ARGV[1]))
if size > 0 then note(ARGV[1], size) else forget(ARGV[1]) end
return size
"""
_PUT = """
redis.call('SET', entry(ARGV[1]), ARGV[2])
note(ARGV[1], #ARGV[2])
shrink_to(tonumber(ARGV[3]))
"""
_KEYS = r"return redis.call('ZRANGEBYLEX', names, '[' .. ARGV[1], '(' .. ARGV[1] .. '\255')"
_SIZE = "return redis.call('GET', total)"
_CLEAR = f"shrink_to(-1) redis.call('SET', '{_PREFIX}cleared', ARGV[1])"
_CLEARED = f"return redis.call('GET', '{_PREFIX}cleared')"


class RedisEntries:
    """`Entries` on a Redis or Valkey server.

    After a failure it leaves the server alone for a moment, so that requests do not wait.
    """

    def __init__(self, url: str, limit_bytes: int) -> None:
        self.location = re.sub(r"(?<=://).*@|\?.*", "", url)
        self.limit_bytes = limit_bytes
        self._next_try = 0.0
        self._fault = ""
        try:
            self._client = redis.Redis.from_url(
                re.sub(r"^valkey", "redis", url),
                socket_connect_timeout=_SECONDS_TO_CONNECT,
                socket_timeout=_SECONDS_TO_ANSWER,
                retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),
            )
        except ValueError:
            raise SettingsError(
                "FOVEAL_CACHE_URL (cache_url) is not a Redis or Valkey URL. "
                "Write it as redis://:password@host:6379/0, or unset it to use the store on disk."
            ) from None

    def get(self, key: str) -> bytes | None:
        value = self._run(_GET, key)
        return value if isinstance(value, bytes) else None

    def put(self, key: str, value: bytes) -> None:
        if len(value) < self.limit_bytes / 2:  # One file may not push out everything else.
            self._run(_PUT, key, value, self.limit_bytes)

    def touch(self, key: str) -> bool:
        return bool(self._run(_TOUCH, key))

    def keys(self, prefix: str) -> list[str]:
        return [name.decode() for name in self._run(_KEYS, prefix)]

    def size_bytes(self) -> int:
        return int(self._run(_SIZE) or 0)

    def clear(self) -> None:
        self._run(_CLEAR, time.time_ns())

    def last_cleared(self) -> str:
        return str(self._run(_CLEARED) or "")

    def _run(self, script: str, *arguments: str | bytes | int) -> Any:
        if time.monotonic() >= self._next_try:
            try:
                return self._client.register_script(_HELPERS + script)(_INDEX, arguments)
            except (redis.RedisError, OSError) as error:
                self._fault = str(error).rstrip(".")
                # A server that is full refuses to write, but still has answers.
                if not isinstance(error, redis.ResponseError):
                    self._next_try = time.monotonic() + _SECONDS_BEFORE_ANOTHER_TRY
        raise StoreError(
            f"The store at {self.location} cannot be used: {self._fault}. "
            "Check FOVEAL_CACHE_URL, and that the server is running."
        )

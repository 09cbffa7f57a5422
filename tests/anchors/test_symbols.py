"""Which definitions are found in each language, and where they begin and end."""

import pytest

from stillgood.repo.syntax.reader import read_code

# Each case is a file and its symbols, as name:first-last.
CASES = {
    "a.py": (
        """\
LIMIT: int = 3
@register
class Client:
    retries = 2
    @property
    def url(self): ...
    @url.setter
    def url(self, value): ...
    async def get(self):
        local = 1
        def inner(): ...
""",
        "LIMIT:1-1 Client:2-11 Client.retries:4-4 Client.url:5-8 Client.get:9-11 Client.get.inner:11-11",
    ),
    "a.js": (
        """\
export const load = async (id) => {
  const local = 1, step = () => 2;
};
exports.save = function named() {};
Shape.prototype.area = function () {};
const api = {
  get() {},
  'put': () => {},
};
class Box { #size = 1; open = () => {}; static of() {} }
function* walk() {}
""",
        "load:1-3 load.step:2-2 save:4-4 Shape.area:5-5 api:6-9 api.get:7-7 api.put:8-8 Box:10-10 "
        "Box.#size:10-10 Box.open:10-10 Box.of:10-10 walk:11-11",
    ),
    "a.ts": (
        """\
@Injectable()
export class Users {
  @Get()
  find(id: string) {}
}
interface Role { name: string }
type Id = string;
enum Color { Red }
function pick(a: 1): 1;
function pick(a: any) { return <number>a; }
""",
        "Users:1-5 Users.find:3-4 Role:6-6 Role.name:6-6 Id:7-7 Color:8-8 pick:9-10",
    ),
    "a.tsx": (
        """\
export const Page = () => {
  const onClick = useCallback(() => go(), []);
  return <a onClick={onClick}>Go</a>;
};
""",
        "Page:1-4 Page.onClick:2-2",
    ),
    "a.go": (
        """\
package a
const (
    Limit = 3
)
type Store[K any] struct{}
func (s *Store[K]) Get() {
    local := 1
    retry := func() {}
}
func Open() {}
""",
        "Limit:3-3 Store:5-5 Store.Get:6-9 Store.Get.retry:8-8 Open:10-10",
    ),
    "a.rs": (
        """\
const LIMIT: u8 = 3;
#[derive(Debug)]
/// A store.
pub struct Store<T>(T);
impl<T> Drop for Store<T> {
    #[inline]
    fn drop(&mut self) {}
}
mod io { trait Read { fn read(); } }
""",
        "LIMIT:1-1 Store:2-4 Store.drop:6-7 io:9-9 io.Read:9-9 io.Read.read:9-9",
    ),
    "A.java": (
        """\
class Store {
    static final int LIMIT = 3;
    Store() { int local = 1; }
    @Override
    void get() {}
    void get(int id) {}
    enum Mode { FAST }
}
""",
        "Store:1-8 Store.LIMIT:2-2 Store.Store:3-3 Store.get:4-6 Store.Mode:7-7 Store.Mode.FAST:7-7",
    ),
    "a.kt": (
        """\
const val LIMIT = 3
class Store {
    @Test
    fun get() {
        val local = 1
    }
}
fun String.slug() = lowercase()
object Registry
""",
        "LIMIT:1-1 Store:2-7 Store.get:3-6 String.slug:8-8 Registry:9-9",
    ),
    "a.cs": (
        """\
namespace App;
class Store {
    const int Limit = 3;
    int Size { get; }
    [Obsolete]
    void Get() { var local = 1; }
}
""",
        "Store:2-7 Store.Limit:3-3 Store.Size:4-4 Store.Get:5-6",
    ),
    "a.rb": (
        """\
module App
  class Store
    LIMIT = 3
    def self.open; end
    def empty?
      local = 1
    end
  end
end
""",
        "App:1-9 App.Store:2-8 App.Store.LIMIT:3-3 App.Store.open:4-4 App.Store.empty?:5-7",
    ),
    "a.php": (
        """\
<?php
class Store {
    const LIMIT = 3;
    #[Route]
    public function get() { $local = 1; }
}
$load = fn() => 1;
""",
        "Store:2-6 Store.LIMIT:3-3 Store.get:4-5 load:7-7",
    ),
    "a.c": (
        """\
#define LIMIT 3
typedef struct { int x; } point;
struct node *head;
static char *name(int id) {
    int local = 1;
}
""",
        "LIMIT:1-1 point:2-2 point.x:2-2 head:3-3 name:4-6",
    ),
    "a.cpp": (
        """\
namespace app {
class Store { ~Store() {} };
template <class T>
T &Pool<T>::get() {}
}
""",
        "app.Store:2-2 app.Store.~Store:2-2 app.Pool.get:3-4",
    ),
    "a.swift": (
        """\
let limit = 3
struct Store {
    init() {}
}
extension Store {
    @objc
    func get() { let local = 1 }
}
""",
        "limit:1-1 Store:2-8 Store.init:3-3 Store.get:6-7",
    ),
    "deploy": (
        """\
#!/usr/bin/env bash
readonly LIMIT=3
push-all() {
  local name=1
}
""",
        "LIMIT:2-2 push-all:3-5",
    ),
}


@pytest.mark.parametrize("path", CASES)
def test_symbols_and_their_lines(path):
    source, expected = CASES[path]
    code = read_code(path, source)
    found = set()
    for symbol in code.symbols:
        first, last = code.tokens.lines_of(range(symbol.runs[0].start, symbol.runs[-1].stop))
        found.add(f"{symbol.full_name}:{first}-{last}")
    assert found == set(expected.split())


@pytest.mark.parametrize("path", CASES)
def test_every_symbol_holds_when_indented_further_and_pushed_down(project, path):
    source, expected = CASES[path]
    project.commit({path: source})
    anchors = [project.pin(path, entry.partition(":")[0]) for entry in expected.split()]
    project.write(path, source.replace("\n", "\n\n").replace("  ", "\t"))
    sightings = project.inspector().examine_all((anchor, "") for anchor in anchors)
    assert {sighting[:2] for sighting in sightings} == {("holds", "")}

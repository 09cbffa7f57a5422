"""Symbols, dependencies and versions."""

import pytest


@pytest.fixture
def code(project):
    project.commit(
        {
            "src/app.ts": "import { useMemo } from 'x'\nexport class PriceList {}\nenv('API_TOKEN')\n",
            "tests/setup.ts": "unset('GIT_EDITOR')\n",
            "tests/run.snap": "GIT_EDITOR: vi\n",
        }
    )
    project.commit(
        {
            "src/app.ts": "class DailyStats {}\nclass FileKind {}\n",
            "tests/setup.ts": "",
            "tests/run.snap": "",
            "CHANGELOG.md": "Dropped PriceList",
        }
    )
    return project


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("Prices are in `PriceList`.", ["PriceList"]),
        ("Set `API_TOKEN`.", ["API_TOKEN"]),
        ("- `DailyStats`: totals\n- `FileKind`: kinds\n- `TodoStats`: todos", ["TodoStats"]),
        ("We removed `PriceList`.", []),
        ("Cache with `useMemo()`. CI sets `GIT_EDITOR`.", []),
        ("`DailyStats` relies on a host tool (`EnterWorktree`) here.", []),
        ("- `DailyStats`\n- `FileKind`\n- `PascalCase` for types\n- `LookupError` on a miss", []),
        ("- `ReadFile`: reads\n- `WriteFile`: writes", []),
    ],
)
def test_symbols(code, text, reported):
    assert code.reported(text) == reported


@pytest.mark.parametrize(
    ("path", "removed", "mention", "is_error"),
    [
        ("a.js", "export class Cart {\n  addItem(x) { return x }\n}", "`Cart.addItem()`", True),
        ("a.ts", "  addItem<T>(\n    done: () => T,\n  ): void {", "`addItem`", True),
        ("a.js", "  useEffect(() => {\n  })\n  useEffect(x)", "`useEffect()`", False),
        ("a.kt", "  LaunchedEffect(key) {", "`LaunchedEffect`", False),
        ("a.js", "  checkout() {", "`checkout()`", True),
        ("a.py", "def authenticate(user):", "`authenticate()` in `a.py`", True),
        ("a.py", "class Invoice:", "the `Invoice` class", True),
        ("a.go", "func (s *Server) Serve() {", "`Serve()`", True),
        ("a.java", "  public List<User> load(int id) {", "`load()`", True),
        ("a.py", "send the Invoice\nkind = 'Invoice'", "the `Invoice` class", False),
        ("a.js", "const Stripe = require('stripe')", "`Stripe`", False),
        ("a.py", "def staging():", "`staging`", False),
        ("a.py", "x = 1", "`authenticate()`", False),
    ],
)
def test_methods_and_single_words(project, path, removed, mention, is_error):
    project.commit({path: removed + "\n"})
    project.commit({path: "\n"})
    severities = [each.severity for each in project.findings(f"Start with {mention}.")]
    assert ("error" in severities) == is_error
    assert is_error or severities in ([], ["info"] if "Effect" in mention else [])


@pytest.fixture
def crate(project):
    kept = '[dependencies]\nserde = "1.0"\nsimd_json = "0.15"\nreqwest = "0.12"\n'
    project.commit({"Cargo.toml": kept + 'home = "0.5"\nredis = "1"\ntera = "1"\n'})
    project.commit(
        {
            "Cargo.toml": kept.replace('reqwest = "0.12"', '[dependencies.reqwest]\nversion = "0.12"'),
            "Cargo.lock": 'name = "home"',
            "src/cache.rs": "struct Redis; // talks to redis",
        }
    )
    return project


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("## Dependencies\n- `home` - Home directory\n- `reqwest` - HTTP\n- `simd-json`", ["home"]),
        ("Pages are rendered with Tera.", ["Tera"]),
        ("## Libraries\n- `serde`\n- `reqwest`\n- `rayon`", ["rayon"]),
        ("We use tera for pages.", ["tera"]),
        ("It depends on serde, tera and home.", ["home", "tera"]),
        ("Use home directories. Click on home. Use rayon for loops. Never use tera.", []),
        ("The billing team's service uses tera.", []),
        ("We use redis for sessions.", []),
        ("```sh\nredis --version\n```", ["redis"]),
        ("The `home` page comes first.", []),
        ("Do not use `tera`.", []),
        ("## Libraries\n- `tera`: built-in since 2.0", []),
        ("## Stack\n- Redis for sessions", []),
        ("## Dependencies\n- `jq`\n- `docker`", []),
    ],
)
def test_dependencies(crate, text, reported):
    assert crate.reported(text) == reported


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("Built on React 18 and Next.js 14.", ["Next.js 14", "React 18"]),
        ("Needs Python 3.9+.", ["Python 3.9+"]),
        ("Pin `react@18`.", ["react@18"]),
        ("Node.js v20 runs it.", ["Node.js v20"]),
        ("React 19.0, React 18+, Python 3.12, Python 3, Node 22 and Node 20 or later", []),
        ("We upgraded from React 18.", []),
        ("React 18 introduced concurrent rendering.", []),
        ("Updates are batched since React 18.", []),
        ("The billing team's site runs on React 18.", []),
        ("The next 3 steps. Python: 4‑space indent. Keys are UUID v4.", []),
    ],
)
def test_versions(project, text, reported):
    project.commit(
        {
            "package.json": '{"dependencies": {"react": "^19.1.0", "next": "15.0.0", "uuid": "11"}}',
            "pyproject.toml": '[project]\nrequires-python = ">=3.11"',
            ".nvmrc": "v22.1.0\n",
        }
    )
    assert project.reported(text) == reported

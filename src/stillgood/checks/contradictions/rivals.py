"""Things of which a project usually picks one. Hooks load this, so it is only a table."""

from stillgood.model.tuples import NamedTuple


class Option(NamedTuple):
    name: str
    family: str
    spellings: str  # in lower case, with `|` between them
    packages: str = ""  # words in the names of the dependencies that show it is in use
    subcommands: str = ""  # of a package manager: those that work on the project's own packages


_SCRIPTS = "install i ci run test start build dev lint"

TECHNOLOGIES = (
    Option(
        "PostgreSQL", "database", "postgresql|postgres", "pg pgx pq psycopg psycopg2 asyncpg npgsql postgrex"
    ),
    Option("MySQL", "database", "mysql|mariadb", "mysql2 mysqlclient pymysql aiomysql mysqlconnector"),
    Option("MongoDB", "database", "mongodb|mongo", "mongoose pymongo mongoid mongoengine"),
    Option("SQLite", "database", "sqlite|sqlite3", "aiosqlite rusqlite libsql"),
    Option("npm", "JavaScript package manager", "npm", subcommands=_SCRIPTS),
    Option("pnpm", "JavaScript package manager", "pnpm", subcommands=f"{_SCRIPTS} add"),
    Option("Yarn", "JavaScript package manager", "yarn", subcommands=f"{_SCRIPTS} add"),
    Option("Bun", "JavaScript package manager", "bun", subcommands="install add"),
    Option("uv", "Python package manager", "uv", subcommands="sync add lock"),
    Option("Poetry", "Python package manager", "poetry", subcommands="install add lock run"),
    Option("PDM", "Python package manager", "pdm", subcommands="install add lock run"),
    Option("Pipenv", "Python package manager", "pipenv", subcommands="install lock run"),
    Option("Jest", "test runner", "jest"),
    Option("Vitest", "test runner", "vitest"),
    Option("Mocha", "test runner", "mocha"),
    Option("React", "UI framework", "react"),
    Option("Vue", "UI framework", "vue|vue.js"),
    Option("Angular", "UI framework", "angular"),
    Option("Svelte", "UI framework", "svelte"),
    Option("Django", "web framework", "django"),
    Option("Flask", "web framework", "flask"),
    Option("FastAPI", "web framework", "fastapi"),
    Option("Prisma", "ORM", "prisma"),
    Option("Drizzle", "ORM", "drizzle"),
    Option("TypeORM", "ORM", "typeorm"),
    Option("Sequelize", "ORM", "sequelize"),
)
# No manifest settles these, but two instructions can disagree about them.
STYLES = (
    Option("class components", "component style", "class components|class-based components"),
    Option("hooks", "component style", "hooks|function components|functional components"),
    Option("tabs", "indentation", "tabs"),
    Option("spaces", "indentation", "spaces"),
    Option("single quotes", "quote style", "single quotes"),
    Option("double quotes", "quote style", "double quotes"),
    Option("named exports", "export style", "named exports"),
    Option("default exports", "export style", "default exports"),
    Option("CommonJS", "module system", "commonjs"),
    Option("ES modules", "module system", "es modules|esm"),
)

BY_SPELLING = {word: option for option in (*TECHNOLOGIES, *STYLES) for word in option.spellings.split("|")}

import pytest

from stillgood.repo.shell import commands
from stillgood.repo.shell_files import files_read, files_written


@pytest.mark.parametrize(
    ("script", "read", "written"),
    [
        ("cat -n a b a", "a b", ""),
        ("cd src && head -n 5 a ../b /c | tail -3", "src/a b /c", ""),
        ("sed -n '1,5p' a; sed -ne 1p b; nl -ba c", "a b c", ""),
        ("awk -F , -v n=1 '{print}' x=2 a", "a", ""),
        ("grep -n -A 3 word Makefile; grep -e word b; grep -E word c", "Makefile b c", ""),
        ("grep -rn word src a.py; rg -g '*.py' word . lib .github b.py", "a.py b.py", ""),
        ("Get-Content -Path src\\a.py -TotalCount 5", "src/a.py", ""),
        ("sort < a > b 2>> c", "a", "b c"),
        ("while read a; do echo; done < a; { x; y; } > b", "a", "b"),
        ("cat $A \"$B/c\" <(x) - /dev/stdin '$id.tsx' > /dev/null 2>&1", "$id.tsx", ""),
        ("cd $ROOT && cat a /b", "/b", ""),
        ("cat > a <<EOF\ncat b\nEOF", "", "a"),
        ("x | tee -a a; > b", "", "a b"),
        ("sed -i s/x/y/ a; sed -i '' -e s/x/y/ b; sed -Ei.bak s/x/y/ c", "", "a b c"),
        ("perl -pi -e s/x/y/ a; perl -i -pe s/x/y/ b; perl -Mstrict c.pl d", "", "a b"),
        ("rm -rf a -- -b; touch -d now c", "", "a -b c"),
        ("mv a b; cp c d; cp -t e f", "", "a b d e"),
        ("git mv a b; git rm c; git rm --cached d; git add e", "", "a b c"),
        ("ls | xargs -I {} rm {}", "", ""),
    ],
)
def test_files(script, read, written):
    found = commands(script)
    assert (files_read(found), files_written(found)) == (read.split(), written.split())

#!/usr/bin/env bash
# Builds the wheel, installs it outside the checkout, and runs it in an empty folder.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$work" .
python -m pip install --quiet --no-deps --root-user-action ignore --target "$work/site" "$work"/*.whl
mkdir "$work/empty"
cd "$work/empty"
export PYTHONPATH="$work/site"
python -c "import morphvec, sys; sys.exit(not morphvec.__file__.startswith(sys.argv[1]))" "$work"
echo "She walked home. She has walked home." > ../mine.txt
"$work/site/bin/morphvec" run 02 12 > /dev/null
"$work/site/bin/morphvec" run 11 -p corpus ../mine.txt -p export csv --out mine > /dev/null
test -s runs/seminar/data/results/seminar/claims.csv
grep -q '^0,walked,,V;PST,' mine/exports/cells.csv
grep -q '^1,walked,,V;V.PTCP;PST,' mine/exports/cells.csv
echo "The wheel works."

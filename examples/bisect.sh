#!/bin/sh
# Lets `git bisect run` find the commit that made a library slower, by racing each against a good build.
#
#     git bisect run ../bisect.sh ../good.so 'cc -O2 -shared -fPIC sha256.c -o "$OUT"' sha256 --size 16KiB
#
# The arguments are the good build, with its #PREFIX if it needs one; a command that builds this
# commit into the file $OUT; and what to run. MARGIN, 2% unless set, is best half of the slowdown.
good=0 bad=1 skip=125 stop=128

if [ $# -lt 3 ]; then
    echo "usage: bisect.sh GOOD.so[#PREFIX] BUILD-COMMAND ALGORITHM [FLAG...]" >&2
    exit $stop
fi
file=${1%#*}
prefix=${1#"$file"}
build=$2
shift 2

# With a good build that is missing or wrong, every commit would be skipped.
cipherbench run "$@" --backend "library:$file$prefix" >/dev/null || exit $stop

folder=$(mktemp -d) || exit $stop
trap 'rm -rf "$folder"' EXIT
OUT=$folder/commit.so sh -c "$build" || exit $skip

cipherbench run "$@" --backend "good=library:$file$prefix" --backend "commit=library:$folder/commit.so$prefix" \
    --baseline good --fail-if-slower "${MARGIN:-2%}"
case $? in
    0) exit $good ;;
    3) exit $bad ;;
    1 | 4) exit $skip ;; # a wrong output or a crash; or the race could not be judged
    *) exit $stop ;;
esac

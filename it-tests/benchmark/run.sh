#!/bin/sh
# Builds and runs the benchmark. --no-build, if it comes first, reuses the last build; --help lists the other options.
set -eu
module=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$module/../.." && pwd)

if [ "${1:-}" = --no-build ]; then
    shift
else
    (cd "$root" && mvn -q package -DskipTests -Pbenchmark -pl it-tests/benchmark,ra -am)
fi

exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Dlanner.root="$root" \
    -cp "$module/target/test-classes:$(cat "$module/target/class-path")" io.lanner.it.benchmark.Benchmark "$@"

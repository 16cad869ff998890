#!/bin/sh
# Builds and runs the benchmark. --no-build, if it comes first, reuses the last build; --help lists the other options.
set -eu
module=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$module/../.." && pwd)

if [ "${1:-}" = --no-build ]; then
    shift
else
    (cd "$root" && mvn -q package -DskipTests -Pbenchmark -pl it-tests/benchmark -am)
fi

wildfly=$(printf '%s\n' "$module"/target/wildfly-* | tail -n 1)
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Dlanner.root="$root" -Dlanner.server=wildfly -Dlanner.server.home="$wildfly" \
    -cp "$module/target/test-classes:$(cat "$module/target/class-path")" io.lanner.it.benchmark.Benchmark "$@"

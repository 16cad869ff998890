/** Starts each provider in each configuration. Nothing outside this package knows one from another. */
@NullMarked
package io.lanner.it.benchmark.provider;

import org.jspecify.annotations.NullMarked;

/** Runs Jazzer on the parsers. Each target is in the package of its parser. */
@NullMarked
package io.lanner.it.fuzz;

import org.jspecify.annotations.NullMarked;

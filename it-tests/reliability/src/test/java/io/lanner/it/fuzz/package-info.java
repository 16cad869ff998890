/** Runs Jazzer on the parsers. A target whose parser is not public is in the package of that parser. */
@NullMarked
package io.lanner.it.fuzz;

import org.jspecify.annotations.NullMarked;

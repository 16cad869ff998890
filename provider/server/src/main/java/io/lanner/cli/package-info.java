/** The command line, {@code lanner.jar}. */
@NullMarked
package io.lanner.cli;

import org.jspecify.annotations.NullMarked;

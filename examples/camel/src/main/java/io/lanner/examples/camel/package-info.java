/** A Camel route that moves a backlog from Artemis to Lanner. */
@NullMarked
package io.lanner.examples.camel;

import org.jspecify.annotations.NullMarked;

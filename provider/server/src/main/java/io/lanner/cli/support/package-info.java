/** What the commands share: their base classes and options, the queue manager that they work on, and their output. */
@NullMarked
package io.lanner.cli.support;

import org.jspecify.annotations.NullMarked;

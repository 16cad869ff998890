/** Child JVMs that cannot outlive their test, and the files that they leave. */
@NullMarked
package io.lanner.it.child;

import org.jspecify.annotations.NullMarked;

/** Runs the adapter's work on the container's threads, and repeats and reports what fails. For the resource adapter, not for applications. */
@NullMarked
package io.lanner.ra.work;

import org.jspecify.annotations.NullMarked;

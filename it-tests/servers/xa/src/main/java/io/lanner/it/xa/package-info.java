/** What the crash tests of two-phase commit share, in Java SE and on application servers. */
@NullMarked
package io.lanner.it.xa;

import org.jspecify.annotations.NullMarked;

/** The terms of MSMQ that applications meet: names, delivery modes and errors. */
@NullMarked
package io.lanner.api;

import org.jspecify.annotations.NullMarked;

/** Lanner's factories and destinations by JNDI name, outside an application server. */
@NullMarked
package io.lanner.jndi;

import org.jspecify.annotations.NullMarked;

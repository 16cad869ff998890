/** The message selector language of Jakarta Messaging. Not for applications. */
@NullMarked
package io.lanner.selector;

import org.jspecify.annotations.NullMarked;

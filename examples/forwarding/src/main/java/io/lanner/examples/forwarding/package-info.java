/** Two queue managers in one program, standing in for two machines. */
@NullMarked
package io.lanner.examples.forwarding;

import org.jspecify.annotations.NullMarked;

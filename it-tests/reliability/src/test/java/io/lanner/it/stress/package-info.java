/** Bad neighbours of one bystander, on a real server with a small heap. */
@NullMarked
package io.lanner.it.stress;

import org.jspecify.annotations.NullMarked;

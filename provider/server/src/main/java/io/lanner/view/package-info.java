/** What the command line and the console both show, and how it reads as JSON. */
@NullMarked
package io.lanner.view;

import org.jspecify.annotations.NullMarked;

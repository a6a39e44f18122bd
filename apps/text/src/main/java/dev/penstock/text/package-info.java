/** Turns text in any script into words, and sorts it into labels with naive Bayes. */
@NullMarked
package dev.penstock.text;

import org.jspecify.annotations.NullMarked;

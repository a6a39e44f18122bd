/** The offline commands that try and train the text models. */
@NullMarked
package dev.penstock.news.internal.model;

import org.jspecify.annotations.NullMarked;

package dev.penstock.text;

/**
 * What a {@link Classifier} makes of a text.
 *
 * @param label the likeliest label
 * @param margin its lead over the next likeliest, in log-odds for a text of unit length: 0 is a tie
 * @param familiar whether the model knows about as many of the words as it would of a text in the
 *     language that it was trained on; if not, the label means little
 */
public record Verdict(String label, double margin, boolean familiar) {}

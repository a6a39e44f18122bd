package dev.penstock.text;

/**
 * The result of classifying a text with a {@link Classifier}.
 *
 * <pre>{@code
 * Verdict verdict = model.classify(title, body);
 * String topic = verdict.familiar() ? verdict.label() : "unknown";
 * }</pre>
 *
 * @param label the most likely label
 * @param margin how far that label is ahead of the second most likely one, in log-odds adjusted for
 *     the text's length. A margin of 0 is a tie.
 * @param familiar whether the model knows enough of the text's words. If it does not, the text is
 *     probably in another language and the label is unreliable.
 */
public record Verdict(String label, double margin, boolean familiar) {}

package dev.penstock.text;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * A naive Bayes model that gives a text one of its labels. A {@link Trainer} makes one. It is
 * immutable and thread-safe.
 *
 * <pre>{@code
 * Classifier model = Classifier.read(Files.newInputStream(file));
 * String label = model.classify(title, body).label();
 * }</pre>
 */
public final class Classifier {
  /** Weights are logarithms, multiplied by this so that they can be stored as shorts. */
  static final double WEIGHT_SCALE = 1000;

  private static final int MAGIC = 0x50534e42;
  private static final int FORMAT = 1;
  private static final double FAMILIAR_SHARE = 0.6;

  private final List<String> labels;
  private final Map<String, short[]> weights;
  private final float usualCoverage;

  /**
   * @param weights for each feature, how strongly it points to each label
   * @param usualCoverage the share of words that the model is expected to know in a new text of the
   *     language that it was trained on
   */
  Classifier(List<String> labels, Map<String, short[]> weights, float usualCoverage) {
    this.labels = List.copyOf(labels);
    this.weights = weights;
    this.usualCoverage = usualCoverage;
  }

  /** Returns the labels that it chooses among, in alphabetical order. */
  public List<String> labels() {
    return labels;
  }

  /**
   * Classifies a text. The title or the body may be empty. Words in the title count twice as much.
   */
  public Verdict classify(String title, String body) {
    double[] scores = new double[labels.size()];
    double squaredLength = 0;
    int words = 0;
    int knownWords = 0;
    for (Map.Entry<String, Float> feature : Features.of(title, body).entrySet()) {
      short[] evidence = weights.get(feature.getKey());
      if (Features.isWord(feature.getKey())) {
        words++;
        knownWords += evidence == null ? 0 : 1;
      }
      if (evidence != null) {
        double weight = feature.getValue();
        squaredLength += weight * weight;
        for (int label = 0; label < scores.length; label++) {
          scores[label] += weight * evidence[label];
        }
      }
    }
    int best = highest(scores, -1);
    double lead = scores[best] - scores[highest(scores, best)];
    return new Verdict(
        labels.get(best),
        squaredLength == 0 ? 0 : lead / Math.sqrt(squaredLength) / WEIGHT_SCALE,
        knownWords > 0 && knownWords >= FAMILIAR_SHARE * usualCoverage * words);
  }

  private static int highest(double[] scores, int except) {
    int best = -1;
    for (int label = 0; label < scores.length; label++) {
      if (label != except && (best < 0 || scores[label] > scores[best])) {
        best = label;
      }
    }
    return best;
  }

  /**
   * Writes the model and closes {@code target}. Training on the same examples gives the same
   * content.
   */
  public void write(OutputStream target) throws IOException {
    try (var out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(target)))) {
      out.writeInt(MAGIC);
      out.writeInt(FORMAT);
      out.writeFloat(usualCoverage);
      out.writeInt(labels.size());
      for (String label : labels) {
        out.writeUTF(label);
      }
      out.writeInt(weights.size());
      for (Map.Entry<String, short[]> feature : new TreeMap<>(weights).entrySet()) {
        out.writeUTF(feature.getKey());
        for (short weight : feature.getValue()) {
          out.writeShort(weight);
        }
      }
    }
  }

  /**
   * Reads a model that {@link #write} wrote, and closes {@code source}.
   *
   * @throws IOException if the data is not a complete model in a known format. The message says
   *     why.
   */
  public static Classifier read(InputStream source) throws IOException {
    try (source;
        var in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(source)))) {
      if (in.readInt() != MAGIC) {
        throw new IOException("it is not a Penstock model");
      }
      int format = in.readInt();
      if (format != FORMAT) {
        throw new IOException("it is in format " + format + ", from a newer Penstock");
      }
      float usualCoverage = in.readFloat();
      List<String> labels = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        labels.add(in.readUTF());
      }
      Map<String, short[]> weights = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        short[] evidence = new short[labels.size()];
        weights.put(in.readUTF(), evidence);
        for (int label = 0; label < evidence.length; label++) {
          evidence[label] = in.readShort();
        }
      }
      // Gzip checks its checksum only when the stream is read to its end.
      if (in.read() >= 0 || labels.size() < 2) {
        throw new IOException("it is damaged");
      }
      return new Classifier(labels, weights, usualCoverage);
    } catch (ZipException | EOFException e) {
      throw new IOException("it is not a Penstock model, or is damaged", e);
    }
  }
}

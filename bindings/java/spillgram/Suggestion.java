package spillgram;

/** A word and its probability. */
public final class Suggestion {
  public final String word;
  public final double probability;

  Suggestion(byte[] word, float log10) {
    this.word = Native.text(word);
    this.probability = Math.pow(10, log10);
  }

  @Override
  public String toString() {
    return word + "\t" + probability;
  }
}

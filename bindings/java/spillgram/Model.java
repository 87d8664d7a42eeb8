package spillgram;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A pack. Threads may share it, and take turns; opening a file again for each thread costs no
 * memory, since it is mapped.
 */
public final class Model implements AutoCloseable {
  final long model;
  private final long session;
  /** Kept from the garbage collector, since the library reads it. */
  private ByteBuffer content;

  private boolean closed;
  /** This model and its open histories. The last to close frees the model. */
  private int users = 1;

  private Model(long model) {
    this.model = model;
    this.session = Native.createSession(model);
  }

  /** Opens a pack's file. */
  public Model(String path) throws IOException {
    this(Native.open(Native.utf8(path + "\0")));
  }

  /** Opens the rest of a direct buffer, such as a mapped asset, which must not change. */
  public Model(ByteBuffer pack) throws IOException {
    this(Native.openMemory(pack.slice()));
    content = pack;
  }

  private long handle() {
    if (closed) {
      throw new IllegalStateException("the model is closed");
    }
    return model;
  }

  private double[] measure(String text, boolean bos, boolean eos) {
    handle();
    return Native.score(session, Native.utf8(text), bos, eos);
  }

  /** The length of the longest n-gram. */
  public synchronized int order() {
    return Native.order(handle());
  }

  /** Whether the model has exactly this word. */
  public synchronized boolean contains(String word) {
    return Native.findWord(handle(), Native.utf8(word)) != -1 && !word.equals("<unk>");
  }

  /** The log10 probability of whole sentences. */
  public double score(String text) {
    return score(text, true, true);
  }

  /** The same for a text that need not start or end a sentence. */
  public synchronized double score(String text, boolean bos, boolean eos) {
    return measure(text, bos, eos)[0];
  }

  /** The perplexity of whole sentences. */
  public synchronized double perplexity(String text) {
    double[] score = measure(text, true, true);
    return score[1] == 0 ? 1 : Math.pow(10, -score[0] / score[1]);
  }

  /** The likeliest next words. An unfinished last word is their prefix. */
  public synchronized List<Suggestion> predict(String text, int top) {
    return Arrays.asList(Native.suggest(handle(), session, 0, Native.utf8(text), top));
  }

  /** The state at the start of a sentence, or with no context. */
  public synchronized State start(boolean bos) {
    return new State(Native.start(handle(), bos), 0);
  }

  /** An empty history that keeps the last words, or the library's default number for 0. */
  public synchronized History createHistory(int maxWords) {
    History history = new History(this, Native.createHistory(handle(), maxWords));
    users++;
    return history;
  }

  synchronized void release() {
    if (--users == 0) {
      Native.freeSession(session);
      Native.close(model);
      content = null;
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      release();
    }
  }

  /** What the model remembers of the words so far. Equal states score every continuation alike. */
  public final class State {
    /** The log10 probability of the word that led here. */
    public final float log10;

    private final int[] fields;

    private State(int[] fields, float log10) {
      this.fields = fields;
      this.log10 = log10;
    }

    /** The state after one more word. */
    public State step(String word) {
      int[] next = fields.clone();
      synchronized (Model.this) {
        int id = Native.findWord(handle(), Native.utf8(word));
        return new State(next, Native.step(model, next, id));
      }
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof State && Arrays.equals(fields, ((State) other).fields);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(fields);
    }
  }
}

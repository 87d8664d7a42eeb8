/* The native half of spillgram/Native.java. Handles are pointers, which the Java classes guard. */
#include <errno.h>
#include <jni.h>
#include <spillgram.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(type, name, ...)                                                                    \
    JNIEXPORT type JNICALL Java_spillgram_Native_##name(                                           \
        JNIEnv *env __attribute__((unused)), jclass self __attribute__((unused)), __VA_ARGS__)

enum {
    STATE_INTS = sizeof(spillgram_state) / sizeof(jint)
};

static const char UNREADABLE[] = "java/io/IOException",
                  REFUSED[] = "java/lang/IllegalArgumentException";

/* A copy of a Java array. With NULL bytes, an exception is pending. */
struct bytes {
    char *bytes;
    size_t length;
};

static void *pointer(jlong handle)
{
    return (void *)(intptr_t)handle; // NOLINT(performance-no-int-to-ptr): Java has no pointers
}

static void throw(JNIEnv * env, const char *class_name, const char *message)
{
    jclass class = (*env)->FindClass(env, class_name);
    if (class)
        (*env)->ThrowNew(env, class, message);
}

static bool succeeded(JNIEnv *env, spillgram_status status, const char *class_name)
{
    if (status)
        throw(env, status == SPILLGRAM_NO_MEMORY ? "java/lang/OutOfMemoryError" : class_name,
              status == SPILLGRAM_CANNOT_READ ? strerror(errno) : spillgram_status_message(status));
    return !status;
}

static struct bytes copy_of(JNIEnv *env, jbyteArray array)
{
    jsize length = (*env)->GetArrayLength(env, array);
    struct bytes copy = {malloc((size_t)length + 1), (size_t)length};
    if (succeeded(env, copy.bytes ? SPILLGRAM_OK : SPILLGRAM_NO_MEMORY, REFUSED))
        (*env)->GetByteArrayRegion(env, array, 0, length, (jbyte *)copy.bytes);
    return copy;
}

static jbyteArray array_of(JNIEnv *env, const void *bytes, size_t length)
{
    jbyteArray array = (*env)->NewByteArray(env, (jsize)length);
    if (array)
        (*env)->SetByteArrayRegion(env, array, 0, (jsize)length, bytes);
    return array;
}

NATIVE(jlong, open, jbyteArray path)
{
    spillgram_model *model = NULL;
    struct bytes name = copy_of(env, path);
    if (name.bytes)
        succeeded(env, spillgram_open(name.bytes, &model), UNREADABLE);
    free(name.bytes);
    return (intptr_t)model;
}

NATIVE(jlong, openMemory, jobject pack)
{
    spillgram_model *model = NULL;
    void *bytes = (*env)->GetDirectBufferAddress(env, pack);
    if (bytes)
        succeeded(env,
                  spillgram_open_memory(bytes, (size_t)(*env)->GetDirectBufferCapacity(env, pack),
                                        &model),
                  UNREADABLE);
    else
        throw(env, REFUSED, "the buffer must be direct or mapped");
    return (intptr_t)model;
}

NATIVE(void, close, jlong model)
{
    spillgram_close(pointer(model));
}

NATIVE(jint, order, jlong model)
{
    return (jint)spillgram_order(pointer(model));
}

NATIVE(jint, findWord, jlong model, jbyteArray array)
{
    struct bytes word = copy_of(env, array);
    spillgram_word id =
        word.bytes ? spillgram_find_word(pointer(model), word.bytes, word.length) : 0;
    free(word.bytes);
    return (jint)id;
}

NATIVE(jintArray, start, jlong model, jboolean sentence)
{
    spillgram_state state;
    (sentence ? spillgram_start_sentence : spillgram_start_fragment)(pointer(model), &state);
    jintArray array = (*env)->NewIntArray(env, STATE_INTS);
    if (array)
        (*env)->SetIntArrayRegion(env, array, 0, STATE_INTS, (const jint *)&state);
    return array;
}

NATIVE(jfloat, step, jlong model, jintArray array, jint word)
{
    spillgram_state state;
    (*env)->GetIntArrayRegion(env, array, 0, STATE_INTS, (jint *)&state);
    float log10 = spillgram_step(pointer(model), &state, (spillgram_word)word, &state, NULL);
    (*env)->SetIntArrayRegion(env, array, 0, STATE_INTS, (const jint *)&state);
    return log10;
}

NATIVE(jlong, createSession, jlong model)
{
    spillgram_session *session = NULL;
    succeeded(env, spillgram_session_create(pointer(model), &session), REFUSED);
    return (intptr_t)session;
}

NATIVE(void, freeSession, jlong session)
{
    spillgram_session_free(pointer(session));
}

NATIVE(jdoubleArray, score, jlong session, jbyteArray array, jboolean bos, jboolean eos)
{
    uint32_t flags =
        SPILLGRAM_SKIP_AS_UNKNOWN | (bos ? 0U : SPILLGRAM_NO_START) | (eos ? 0U : SPILLGRAM_NO_END);
    struct bytes text = copy_of(env, array);
    spillgram_score score;
    bool is_scored = text.bytes && succeeded(env,
                                             spillgram_score_text(pointer(session), text.bytes,
                                                                  text.length, flags, &score, NULL),
                                             REFUSED);
    free(text.bytes);
    jdoubleArray result = is_scored ? (*env)->NewDoubleArray(env, 2) : NULL;
    if (result)
        (*env)->SetDoubleArrayRegion(env, result, 0, 2,
                                     (double[]){score.log10, (double)score.tokens});
    return result;
}

static jobjectArray list_suggestions(JNIEnv *env, const spillgram_model *model,
                                     const spillgram_suggestion *suggestions, size_t count)
{
    jclass class = (*env)->FindClass(env, "spillgram/Suggestion");
    jmethodID create = class ? (*env)->GetMethodID(env, class, "<init>", "([BF)V") : NULL;
    jobjectArray list = create ? (*env)->NewObjectArray(env, (jsize)count, class, NULL) : NULL;
    for (size_t i = 0; list && i < count; i++) {
        const char *text =
            spillgram_shows_spellings(model) ? suggestions[i].spelling : suggestions[i].text;
        jbyteArray word = array_of(env, text, strlen(text));
        jobject item =
            word ? (*env)->NewObject(env, class, create, word, (double)suggestions[i].log10) : NULL;
        if (!item)
            return NULL;
        (*env)->SetObjectArrayElement(env, list, (jsize)i, item);
        (*env)->DeleteLocalRef(env, item);
        (*env)->DeleteLocalRef(env, word);
    }
    return list;
}

NATIVE(jobjectArray, suggest, jlong model, jlong session, jlong history, jbyteArray array, jint top)
{
    struct bytes text = copy_of(env, array);
    const spillgram_suggestion *suggestions = NULL;
    size_t count = 0;
    spillgram_status status = SPILLGRAM_BAD_ARGUMENT;
    if (!text.bytes)
        return NULL;
    if (top >= 0 && history)
        status = spillgram_history_suggest(pointer(history), text.bytes, text.length,
                                           SPILLGRAM_COMPLETE, (size_t)top, &suggestions, &count);
    else if (top >= 0)
        status = spillgram_suggest(pointer(session), text.bytes, text.length, SPILLGRAM_COMPLETE,
                                   (size_t)top, &suggestions, &count);
    free(text.bytes);
    return succeeded(env, status, REFUSED)
               ? list_suggestions(env, pointer(model), suggestions, count)
               : NULL;
}

NATIVE(jlong, createHistory, jlong model, jint max_words)
{
    spillgram_history *history = NULL;
    succeeded(env, spillgram_history_create(pointer(model), (size_t)max_words, &history), REFUSED);
    return (intptr_t)history;
}

NATIVE(void, freeHistory, jlong history)
{
    spillgram_history_free(pointer(history));
}

NATIVE(void, learn, jlong history, jbyteArray array)
{
    struct bytes text = copy_of(env, array);
    if (text.bytes)
        succeeded(env, spillgram_history_learn(pointer(history), text.bytes, text.length), REFUSED);
    free(text.bytes);
}

NATIVE(void, forget, jlong history, jbyteArray array)
{
    struct bytes word = copy_of(env, array);
    if (word.bytes)
        succeeded(env, spillgram_history_forget(pointer(history), word.bytes, word.length),
                  REFUSED);
    free(word.bytes);
}

NATIVE(void, load, jlong history, jbyteArray array)
{
    struct bytes saved = copy_of(env, array);
    if (saved.bytes)
        succeeded(env, spillgram_history_load(pointer(history), saved.bytes, saved.length),
                  UNREADABLE);
    free(saved.bytes);
}

NATIVE(jbyteArray, save, jlong history)
{
    size_t size = spillgram_history_save(pointer(history), NULL, 0);
    void *saved = malloc(size);
    if (!succeeded(env, saved ? SPILLGRAM_OK : SPILLGRAM_NO_MEMORY, REFUSED))
        return NULL;
    spillgram_history_save(pointer(history), saved, size);
    jbyteArray array = array_of(env, saved, size);
    free(saved);
    return array;
}

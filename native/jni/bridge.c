/* The native methods of ballast.jni.Library. They pass a request to the library, and pass the
 * library's calls back to the Java host. No other file of this library knows the JVM. */
#include <jni.h>

#include "base/error.h"
#include "protocol/protocol.h"

JNIEXPORT jstring JNICALL Java_ballast_jni_Library_version(JNIEnv *env, jclass library);
JNIEXPORT jbyteArray JNICALL Java_ballast_jni_Library_decide(JNIEnv *env, jclass library,
                                                             jbyteArray request, jobject host);

/* `ballast check` finds the version by this prefix, without loading the library. */
#define STAMP_PREFIX "libballast version "
static volatile const gchar STAMP[] = STAMP_PREFIX BALLAST_VERSION;

typedef struct {
    JNIEnv *env;
    jobject host;
    jmethodID serve;
    jmethodID failure;
} Bridge;

/* from_java() and to_java() return NULL when memory is short. to_java() then leaves a Java
 * exception pending. */
static GBytes *from_java(JNIEnv *env, jbyteArray array)
{
    jsize size = (*env)->GetArrayLength(env, array);
    gpointer data = g_try_malloc((gsize)size + 1);
    if (!data)
        return NULL;
    (*env)->GetByteArrayRegion(env, array, 0, size, data);
    return g_bytes_new_take(data, (gsize)size);
}

static jbyteArray to_java(JNIEnv *env, GBytes *bytes)
{
    gsize size = 0;
    const jbyte *data = g_bytes_get_data(bytes, &size);
    jbyteArray array = (*env)->NewByteArray(env, (jsize)size);
    if (array)
        (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, data);
    return array;
}

/* Copies the bytes that a call into Java returned, and drops the local reference to them. If the
 * call threw, it clears the exception and returns NULL. */
static GBytes *take_result(JNIEnv *env, jbyteArray result)
{
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionClear(env);
        return NULL;
    }
    GBytes *bytes = result ? from_java(env, result) : NULL;
    (*env)->DeleteLocalRef(env, result);
    return bytes;
}

static GBytes *call_host(gpointer data, BallastCall kind, GBytes *argument, GError **error)
{
    Bridge *bridge = data;
    JNIEnv *env = bridge->env;
    jbyteArray array = to_java(env, argument);
    GBytes *reply = take_result(
        env, array ? (*env)->CallObjectMethod(env, bridge->host, bridge->serve, (jint)kind, array)
                   : NULL);
    (*env)->DeleteLocalRef(env, array);
    if (reply)
        return reply;

    g_autoptr(GBytes) message =
        take_result(env, (*env)->CallObjectMethod(env, bridge->host, bridge->failure));
    gsize size = 0;
    const gchar *text = message ? g_bytes_get_data(message, &size) : NULL;
    g_autofree gchar *cause = size > 0 ? g_strndup(text, size) : g_strdup("out of memory");
    g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_FAILED, cause);
    return NULL;
}

JNIEXPORT jstring JNICALL Java_ballast_jni_Library_version(JNIEnv *env,
                                                           jclass library G_GNUC_UNUSED)
{
    return (*env)->NewStringUTF(env, (const gchar *)STAMP + sizeof STAMP_PREFIX - 1);
}

JNIEXPORT jbyteArray JNICALL Java_ballast_jni_Library_decide(JNIEnv *env,
                                                             jclass library G_GNUC_UNUSED,
                                                             jbyteArray request, jobject host)
{
    jclass type = (*env)->GetObjectClass(env, host);
    Bridge bridge = {env, host, (*env)->GetMethodID(env, type, "serve", "(I[B)[B"), NULL};
    if (bridge.serve)
        bridge.failure = (*env)->GetMethodID(env, type, "failure", "()[B");
    g_autoptr(GBytes) text = bridge.failure ? from_java(env, request) : NULL;
    if (!text)
        return NULL;
    g_autoptr(GBytes) reply = ballast_answer_bytes(text, &(BallastHost){call_host, &bridge});
    return to_java(env, reply);
}

/* The one place that picks a vector path. SPILLGRAM_CPU=plain|avx2|avx512 caps the choice. */
#ifndef COMMON_CPU_H
#define COMMON_CPU_H

enum cpu_level {
    CPU_PLAIN,
    CPU_AVX2,   /* with BMI1, BMI2 and POPCNT */
    CPU_AVX512, /* F, BW, DQ and VL */
};

enum cpu_level cpu_level(void);

#if defined(__x86_64__)
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define TARGET_AVX512                                                                              \
    __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")))
#endif

/* Has the compiler build a function of plain C twice, and the loader choose: newer x86-64 CPUs
 * have quicker instructions for the shifts and bit scans that packed keys are full of. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define HOT_LOOPS __attribute__((target_clones("default", "arch=x86-64-v3")))
#else
#define HOT_LOOPS
#endif

#endif

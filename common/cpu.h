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

#endif

//! Calling conventions that have a name.

use super::Versions;
use super::versions::shorthand::*;

rows! {
    /// A calling convention that has a name. Every LLVM also reads any as `cc N`.
    NamedConvention(
        /// Its number, in bitcode and after `cc`.
        bitcode: u8,
        /// The LLVMs that have it.
        versions: Versions,
    ) {
        C = "ccc", 0, ALL;
        Fast = "fastcc", 8, ALL;
        Cold = "coldcc", 9, ALL;
        Ghc = "ghccc", 10, ALL;
        WebkitJs = "webkit_jscc", 12, until(17);
        Anyreg = "anyregcc", 13, ALL;
        PreserveMost = "preserve_mostcc", 14, ALL;
        PreserveAll = "preserve_allcc", 15, ALL;
        Swift = "swiftcc", 16, ALL;
        CxxFastTls = "cxx_fast_tlscc", 17, ALL;
        Tail = "tailcc", 18, since(10);
        CfguardCheck = "cfguard_checkcc", 19, since(10);
        Swifttail = "swifttailcc", 20, since(13);
        PreserveNone = "preserve_nonecc", 21, since(19);
        X86Stdcall = "x86_stdcallcc", 64, ALL;
        X86Fastcall = "x86_fastcallcc", 65, ALL;
        ArmApcs = "arm_apcscc", 66, ALL;
        ArmAapcs = "arm_aapcscc", 67, ALL;
        ArmAapcsVfp = "arm_aapcs_vfpcc", 68, ALL;
        Msp430Intr = "msp430_intrcc", 69, ALL;
        X86Thiscall = "x86_thiscallcc", 70, ALL;
        PtxKernel = "ptx_kernel", 71, ALL;
        PtxDevice = "ptx_device", 72, ALL;
        SpirFunc = "spir_func", 75, ALL;
        SpirKernel = "spir_kernel", 76, ALL;
        IntelOclBi = "intel_ocl_bicc", 77, ALL;
        X8664SysV = "x86_64_sysvcc", 78, ALL;
        Win64 = "win64cc", 79, ALL;
        X86Vectorcall = "x86_vectorcallcc", 80, ALL;
        Hhvm = "hhvmcc", 81, ALL;
        HhvmC = "hhvm_ccc", 82, ALL;
        X86Intr = "x86_intrcc", 83, ALL;
        AvrIntr = "avr_intrcc", 84, ALL;
        AvrSignal = "avr_signalcc", 85, ALL;
        AmdgpuVs = "amdgpu_vs", 87, ALL;
        AmdgpuGs = "amdgpu_gs", 88, ALL;
        AmdgpuPs = "amdgpu_ps", 89, ALL;
        AmdgpuCs = "amdgpu_cs", 90, ALL;
        AmdgpuKernel = "amdgpu_kernel", 91, ALL;
        X86Regcall = "x86_regcallcc", 92, ALL;
        AmdgpuHs = "amdgpu_hs", 93, ALL;
        AmdgpuLs = "amdgpu_ls", 95, ALL;
        AmdgpuEs = "amdgpu_es", 96, ALL;
        Aarch64VectorPcs = "aarch64_vector_pcs", 97, since(8);
        Aarch64SveVectorPcs = "aarch64_sve_vector_pcs", 98, since(10);
        AmdgpuGfx = "amdgpu_gfx", 100, since(12);
        Aarch64SmePreservemostFromX0 = "aarch64_sme_preservemost_from_x0", 102, since(16);
        Aarch64SmePreservemostFromX2 = "aarch64_sme_preservemost_from_x2", 103, since(16);
        AmdgpuCsChain = "amdgpu_cs_chain", 104, since(17);
        AmdgpuCsChainPreserve = "amdgpu_cs_chain_preserve", 105, since(17);
        M68kRtd = "m68k_rtdcc", 106, since(18);
        Graal = "graalcc", 107, since(18);
        RiscvVector = "riscv_vector_cc", 110, since(19);
        Aarch64SmePreservemostFromX1 = "aarch64_sme_preservemost_from_x1", 111, since(19);
        RiscvVls32 = "riscv_vls_cc(32)", 112, since(21);
        RiscvVls64 = "riscv_vls_cc(64)", 113, since(21);
        RiscvVls128 = "riscv_vls_cc(128)", 114, since(21);
        RiscvVls256 = "riscv_vls_cc(256)", 115, since(21);
        RiscvVls512 = "riscv_vls_cc(512)", 116, since(21);
        RiscvVls1024 = "riscv_vls_cc(1024)", 117, since(21);
        RiscvVls2048 = "riscv_vls_cc(2048)", 118, since(21);
        RiscvVls4096 = "riscv_vls_cc(4096)", 119, since(21);
        RiscvVls8192 = "riscv_vls_cc(8192)", 120, since(21);
        RiscvVls16384 = "riscv_vls_cc(16384)", 121, since(21);
        RiscvVls32768 = "riscv_vls_cc(32768)", 122, since(21);
        RiscvVls65536 = "riscv_vls_cc(65536)", 123, since(21);
        AmdgpuGfxWholeWave = "amdgpu_gfx_whole_wave", 124, since(22);
        CheriotCompartmentcall = "cheriot_compartmentcallcc", 125, since(22);
        CheriotCompartmentcallee = "cheriot_compartmentcalleecc", 126, since(22);
        CheriotLibrarycall = "cheriot_librarycallcc", 127, since(22);
    }
}

from_bitcode!(NamedConvention);

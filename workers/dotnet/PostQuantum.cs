// ML-KEM, ML-DSA and SLH-DSA, which came with .NET 10.

#if NET10_0_OR_GREATER
using System.Security.Cryptography;

namespace Cipherbench;

sealed partial class PublicKey
{
    partial void FindPostQuantum()
    {
        if (family == "MLKem" && !MLKem.IsSupported || family == "MLDsa" && !MLDsa.IsSupported
            || family == "SlhDsa" && !SlhDsa.IsSupported)
        {
            throw Refusal.Unsupported($"the system's library has no {family} for .NET; OpenSSL 3.5 or later has");
        }
        setUp = (family, job.Operation) switch
        {
            ("MLKem", "keygen") => KeygenKem,
            ("MLKem", "export") => ExportKem,
            ("MLKem", "encapsulate") => Encapsulate,
            ("MLKem", "decapsulate") => Decapsulate,
            ("MLDsa", "keygen") => KeygenDsa,
            ("MLDsa", "export") => ExportDsa,
            ("MLDsa", "sign") => SignDsa,
            ("MLDsa", "verify") => VerifyDsa,
            ("SlhDsa", "keygen") => KeygenSlh,
            ("SlhDsa", "export") => ExportSlh,
            ("SlhDsa", "sign") => SignSlh,
            ("SlhDsa", "verify") => VerifySlh,
            _ => setUp,
        };
    }

    MLKemAlgorithm Kem => job.Primitive switch
    {
        "ml-kem-512" => MLKemAlgorithm.MLKem512,
        "ml-kem-768" => MLKemAlgorithm.MLKem768,
        _ => MLKemAlgorithm.MLKem1024,
    };

    MLDsaAlgorithm Dsa => job.Primitive switch
    {
        "ml-dsa-44" => MLDsaAlgorithm.MLDsa44,
        "ml-dsa-65" => MLDsaAlgorithm.MLDsa65,
        _ => MLDsaAlgorithm.MLDsa87,
    };

    SlhDsaAlgorithm Slh =>
        job.Primitive == "slh-dsa-sha2-128s" ? SlhDsaAlgorithm.SlhDsaSha2_128s : SlhDsaAlgorithm.SlhDsaSha2_128f;

    MLKem PrivateKem() => Own(
        job.Seed.Length > 0 ? MLKem.ImportPrivateSeed(Kem, job.Seed) : MLKem.ImportDecapsulationKey(Kem, job.PrivateKey));

    MLDsa PrivateDsa() => Own(
        job.Seed.Length > 0 ? MLDsa.ImportMLDsaPrivateSeed(Dsa, job.Seed) : MLDsa.ImportMLDsaPrivateKey(Dsa, job.PrivateKey));

    Call KeygenKem() => (_, _) =>
    {
        var key = Fresh(MLKem.GenerateKey(Kem));
        Extras = reply => reply
            .With("public_key", key.ExportEncapsulationKey())
            .With("private_key", key.ExportDecapsulationKey())
            .With("seed", key.ExportPrivateSeed());
        return 0;
    };

    Call ExportKem()
    {
        var key = PrivateKem();
        return (_, output) => Copy(key.ExportEncapsulationKey(), output);
    }

    Call Encapsulate()
    {
        var key = Own(MLKem.ImportEncapsulationKey(Kem, job.PublicKey));
        var secret = new byte[Kem.SharedSecretSizeInBytes];
        return (_, output) =>
        {
            key.Encapsulate(output[..key.Algorithm.CiphertextSizeInBytes], secret);
            Extras = reply => reply.With("secret", secret);
            return key.Algorithm.CiphertextSizeInBytes;
        };
    }

    Call Decapsulate()
    {
        var key = PrivateKem();
        return (message, output) =>
        {
            key.Decapsulate(message, output[..key.Algorithm.SharedSecretSizeInBytes]);
            return key.Algorithm.SharedSecretSizeInBytes;
        };
    }

    Call KeygenDsa() => (_, _) =>
    {
        var key = Fresh(MLDsa.GenerateKey(Dsa));
        Extras = reply => reply
            .With("public_key", key.ExportMLDsaPublicKey())
            .With("private_key", key.ExportMLDsaPrivateKey())
            .With("seed", key.ExportMLDsaPrivateSeed());
        return 0;
    };

    Call ExportDsa()
    {
        var key = PrivateDsa();
        return (_, output) => Copy(key.ExportMLDsaPublicKey(), output);
    }

    Call SignDsa()
    {
        var key = PrivateDsa();
        return (message, output) =>
        {
            key.SignData(message, output[..key.Algorithm.SignatureSizeInBytes]);
            return key.Algorithm.SignatureSizeInBytes;
        };
    }

    Call VerifyDsa()
    {
        var key = Own(MLDsa.ImportMLDsaPublicKey(Dsa, job.PublicKey));
        return (message, output) => Verified(key.VerifyData(message, job.Signature), output);
    }

    Call KeygenSlh() => (_, _) =>
    {
        var key = Fresh(SlhDsa.GenerateKey(Slh));
        Extras = reply => reply
            .With("public_key", key.ExportSlhDsaPublicKey())
            .With("private_key", key.ExportSlhDsaPrivateKey());
        return 0;
    };

    Call ExportSlh()
    {
        var key = Own(SlhDsa.ImportSlhDsaPrivateKey(Slh, job.PrivateKey));
        return (_, output) => Copy(key.ExportSlhDsaPublicKey(), output);
    }

    Call SignSlh()
    {
        var key = Own(SlhDsa.ImportSlhDsaPrivateKey(Slh, job.PrivateKey));
        return (message, output) =>
        {
            key.SignData(message, output[..key.Algorithm.SignatureSizeInBytes]);
            return key.Algorithm.SignatureSizeInBytes;
        };
    }

    Call VerifySlh()
    {
        var key = Own(SlhDsa.ImportSlhDsaPublicKey(Slh, job.PublicKey));
        return (message, output) => Verified(key.VerifyData(message, job.Signature), output);
    }
}
#endif
